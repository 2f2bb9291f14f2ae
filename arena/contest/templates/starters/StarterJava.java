// A starter bot. Try it with: arena check StarterJava.java
import java.util.HashMap;
import java.util.Map;
import java.util.Scanner;

public class StarterJava {
    static final Scanner input = new Scanner(System.in);

    static int[] readMoves() {
        int[] moves = new int[input.nextInt()];
        for (int i = 0; i < moves.length; i++) moves[i] = input.nextInt();
        return moves;
    }

    public static void main(String[] args) {
        int moves = input.nextInt();
        boolean misere = input.nextInt() == 1;
        Map<Integer, int[]> allowed = new HashMap<>(); // by last move; 0 stands for the opening
        for (int row = 0; row <= moves; row++) allowed.put(input.nextInt(), readMoves());

        while (input.hasNextLong()) {
            long pile = input.nextLong(); // piles go up to 10^15
            int last = input.nextInt();
            int[] legal = readMoves();
            System.out.println(legal[legal.length - 1]);
        }
    }
}
